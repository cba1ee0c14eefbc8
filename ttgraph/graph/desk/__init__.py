"""What is kept for each user between visits, and the work that a page does on it."""
