"""A small course, model-written and synthetic, that shows the product working."""
