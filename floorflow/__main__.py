from floorflow.cli import main

main()
