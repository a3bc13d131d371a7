# The chart is sound with its defaults,
# but not with these values.
replicaCuont: 3
image:
  pullPolicy: always
resources:
  requests:
    memory: 512Mi
