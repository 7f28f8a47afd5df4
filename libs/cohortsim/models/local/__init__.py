"""A real language model on this machine's CPU, served by llama.cpp. It needs the `local` extra."""
