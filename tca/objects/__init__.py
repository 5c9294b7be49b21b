"""Still lifes, oscillators and spaceships: how they are recognised, counted and hunted for."""
