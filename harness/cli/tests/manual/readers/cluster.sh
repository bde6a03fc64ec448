# An experiment.
printf 'name = "sweep"\ntechnique = "command"\nrepetitions = 4\nparams.run = ["true"]\n' >sweep.toml
