from behavior_projector.command import main

main()
