"""Tables about a model or its data. Each is a grid, which every interface shows in its own way."""
