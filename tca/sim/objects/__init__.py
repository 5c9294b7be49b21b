"""Still lifes, oscillators and spaceships: how they are recognised, named and counted."""
