"""What the tests share: small Teams and games, stand-ins for services, and ways to run things."""
