"""The turn engine: the world that rules read and change, and the game that feeds it inputs."""
