package controller

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/podspec"
)

// A Job of a CronJob is named by the minute for which it was scheduled.
const someMinute, someMinuteAsTime = "29453760", "2026-01-01T00:00:00Z"

// jobOf follows the CronJob controller's getJobFromTemplate2.
func jobOf(cron *batchv1.CronJob) Child {
	template := cron.Spec.JobTemplate.DeepCopy()
	job := &batchv1.Job{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: cron.Name + "-" + someMinute, Labels: template.Labels,
		Annotations:     with(template.Annotations, batchv1.CronJobScheduledTimestampAnnotation, someMinuteAsTime),
		OwnerReferences: []metav1.OwnerReference{*ownedBy(cron, "batch/v1", "CronJob")},
	}}
	return newChild("batch/v1", "Job", job, 1, below("spec.jobTemplate"))
}

// jobPodOf follows the Job controller's manageJob.
func jobPodOf(job *batchv1.Job) Child {
	pod := newPod(&job.Spec.Template, job, "batch/v1", "Job")
	if !slices.Contains(pod.Finalizers, batchv1.JobTrackingFinalizer) {
		pod.Finalizers = append(pod.Finalizers, batchv1.JobTrackingFinalizer)
	}
	if ptr.Deref(job.Spec.CompletionMode, "") == batchv1.IndexedCompletion {
		giveFirstIndex(pod, job)
	}
	return podChild(job, pod)
}

func giveFirstIndex(pod *corev1.Pod, job *batchv1.Job) {
	const index, variable, longestPrefix = batchv1.JobCompletionIndexAnnotation, "JOB_COMPLETION_INDEX", 55
	pod.GenerateName = job.Name[:min(len(job.Name), longestPrefix)] + "-0-"
	pod.Spec.Hostname = job.Name + "-0"
	pod.Labels[index], pod.Annotations[index] = "0", "0"
	if job.Spec.BackoffLimitPerIndex != nil {
		pod.Annotations[batchv1.JobIndexFailureCountAnnotation] = "0"
	}
	for container := range podspec.Containers(&pod.Spec) {
		if !slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == variable }) {
			source := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.labels['" + index + "']"}}
			container.Env = append(container.Env, corev1.EnvVar{Name: variable, ValueFrom: source})
		}
	}
}
