package sanitize

// clearTPU takes limits along with requests, since defaulting would copy a limit back.
func clearTPU(isTPU func(resource string) bool) func(*cleaning) {
	return func(c *cleaning) {
		if !c.hasPod {
			return
		}
		for _, container := range c.containers() {
			resources := container.Child("resources")
			for _, amount := range append(c.items(resources.Child("requests")), c.items(resources.Child("limits"))...) {
				if isTPU(amount.Last()) {
					c.remove(amount, "a TPU resource")
				}
			}
		}
	}
}
