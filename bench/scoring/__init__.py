"""A student's video against a teacher's."""
