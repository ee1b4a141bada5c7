"""Show a document's chains to a person."""
