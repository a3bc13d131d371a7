- id: kubevet
  name: kubevet
  description: Say what a Kubernetes cluster would say to the repository's manifests.
  language: golang
  entry: kubevet validate
  # A walk knows which files are templates and patches. A list of changed files would not.
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json)$
