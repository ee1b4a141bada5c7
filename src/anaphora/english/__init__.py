"""The one home of English pronouns, names, agreement, binding and inflection."""
