package conformance

import "testing"

func TestBuiltInKinds(t *testing.T) {
	t.Parallel()
	c := newComparison(t)
	seeds, updates := c.seeds(t), *mutantCount*2/5
	c.creates(seeds, *mutantCount-updates)
	// The creates have made the namespaces that they name, of which one is a seed.
	c.cluster = startCluster(t)
	c.updates(c.installSeeds(seeds), updates)
}
