package sanitize

// clearTPU takes limits along with requests, since defaulting would copy a limit back.
func clearTPU(isTPU func(resource string) bool) func(*edit) {
	return func(e *edit) {
		if !e.hasPod {
			return
		}
		for _, container := range e.containers() {
			for _, side := range []string{"requests", "limits"} {
				for _, amount := range e.items(container.to("resources", side)) {
					if isTPU(amount[len(amount)-1]) {
						e.remove(amount, "a TPU resource")
					}
				}
			}
		}
	}
}
