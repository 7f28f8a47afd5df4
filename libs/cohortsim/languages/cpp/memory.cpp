/* Linked with every program, so that running out of memory is a limit and not a crash. */
#include <new>
#include <unistd.h>

namespace {
void out_of_memory() { _exit(113); } /* The sandbox's OUT_OF_MEMORY. */

struct Installer {
    Installer() { std::set_new_handler(out_of_memory); }
} installer __attribute__((init_priority(101))); /* Before the program's own globals. */
}
