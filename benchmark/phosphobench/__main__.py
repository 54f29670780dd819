from phosphobench.cli.app import main

main()
