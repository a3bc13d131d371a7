- id: kubevet
  name: kubevet
  description: Say what a Kubernetes cluster would say to all that the repository deploys.
  language: script
  # The user's args may be flags, paths or both.
  entry: hooks/pre-commit validate --default-path=.
  # A changed values file or patch can be judged only with all that goes with it.
  pass_filenames: false
  files: \.(ya?ml|json|tpl|env)$
