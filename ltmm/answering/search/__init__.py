"""A second opinion beside the finder's: the printed figure that best fits all of a question's words."""
