package qos

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Total is all pods of one class. A limit is left out when one of them has none.
type Total struct {
	Class     corev1.PodQOSClass
	Pods      int
	Resources corev1.ResourceRequirements
}

// Totals adds up pods by their class. The zero value has none.
type Totals struct{ byClass map[corev1.PodQOSClass]*Total }

// Add counts each replica of a pod.
func (t *Totals) Add(e *Explanation) {
	if e.Count == 0 {
		return
	}
	if t.byClass == nil {
		t.byClass = map[corev1.PodQOSClass]*Total{}
	}
	total := t.byClass[e.Class]
	if total == nil {
		total = &Total{Class: e.Class, Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}}
		t.byClass[e.Class] = total
	}
	for _, name := range counted {
		addTimes(total.Resources.Requests, e.Effective.Requests, name, e.Count)
		_, isLimited := e.Effective.Limits[name]
		if _, wasLimited := total.Resources.Limits[name]; isLimited && (wasLimited || total.Pods == 0) {
			addTimes(total.Resources.Limits, e.Effective.Limits, name, e.Count)
		} else {
			delete(total.Resources.Limits, name)
		}
	}
	total.Pods += e.Count
}

func addTimes(sums, amounts corev1.ResourceList, name corev1.ResourceName, times int) {
	amount, has := amounts[name]
	if !has {
		return
	}
	amount = amount.DeepCopy()
	amount.Mul(int64(times))
	sum := sums[name]
	sum.Add(amount)
	sums[name] = sum
}

// ByClass lists the classes that have pods, the highest first.
func (t *Totals) ByClass() (totals []Total) {
	for _, class := range slices.Backward(fromLowest) {
		if total := t.byClass[class]; total != nil {
			totals = append(totals, *total)
		}
	}
	return totals
}
