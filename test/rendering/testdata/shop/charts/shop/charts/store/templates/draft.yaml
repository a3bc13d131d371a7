{{ the parent's .helmignore leaves this out
