"""Terms, vectors and ranking, for memory and knowledge."""
