"""The reaction-diffusion files of Ready, the Golly Gang's program. Each becomes a formula in tca's notation."""
