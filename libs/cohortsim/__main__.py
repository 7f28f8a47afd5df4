from cohortsim.cli.app import main

main()
