package handlers

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
)

// metrics takes its label values from the server alone, never from a request.
type metrics struct {
	registry          *prometheus.Registry
	requests, objects *prometheus.CounterVec
	duration          *prometheus.HistogramVec
	admitted          prometheus.Gauge
}

func newMetrics(checker *policy.Checker) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "kubevet_workers", Help: "Worker processes that are running."}, func() float64 { return float64(checker.Workers()) })
	return &metrics{
		registry: registry,
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "kubevet_requests_total", Help: "Requests, by route and status code."}, []string{"route", "code"}),
		objects:  with.NewCounterVec(prometheus.CounterOpts{Name: "kubevet_objects_total", Help: "Objects, by their status."}, []string{"status"}),
		admitted: with.NewGauge(prometheus.GaugeOpts{Name: "kubevet_admitted_bytes", Help: "Bytes reserved for the bodies being worked on."}),
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "kubevet_request_duration_seconds", Help: "Time to answer, by route.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10),
		}, []string{"route"}),
	}
}

func (m *metrics) countRequest(route string, status int, elapsed time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.duration.WithLabelValues(route).Observe(elapsed.Seconds())
}

func (m *metrics) countObjects(s api.Summary) {
	add := func(status api.Status, count int) {
		if count > 0 {
			m.objects.WithLabelValues(string(status)).Add(float64(count))
		}
	}
	add(api.StatusValid, s.Valid)
	add(api.StatusInvalid, s.Invalid)
	add(api.StatusUnreadable, s.Unreadable)
	add(api.StatusSkipped, s.Skipped)
}
