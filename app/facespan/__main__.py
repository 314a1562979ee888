from facespan.cli.main import main

main()
