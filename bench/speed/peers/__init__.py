"""What a user would write in our place. Each is a script of its own, and uses none of our data path."""
