from _nearfield_command import main

main()
