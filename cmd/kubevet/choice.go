package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag's value that is one of a few words.
type choice[T ~string] struct {
	target *T
	words  []string
}

func addChoice[T ~string](command *cobra.Command, target *T, name, shorthand, usage string, words ...string) {
	command.Flags().VarP(choice[T]{target, words}, name, shorthand, usage+": "+strings.Join(words, ", "))
	complete(command, name, words...)
}

func (c choice[T]) String() string { return string(*c.target) }
func (choice[T]) Type() string     { return "string" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	*c.target = T(word)
	return nil
}

// complete tells the shell a flag's values.
func complete(command *cobra.Command, name string, words ...string) {
	if err := command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // the flag is missing
	}
}

func convert[T ~string](words []string) []T {
	var converted []T
	for _, word := range words {
		converted = append(converted, T(word))
	}
	return converted
}
