"""Small correct programs that between them use most of what styles and mistakes touch. Model-written."""

from tests.support import STRICT_C, task

C_TASK = task(
    "c",
    compile_flags=STRICT_C,
    cpu_seconds=0.2,
    tests=[{"input": "3 2\n6 4 9 ab\n", "expected_output": "9\n 5.0\n2 ab\n"}],
    reference_solution=r"""#include <stdio.h>
#include <string.h>
#define SIZE 10

int larger(int a, int b) { int m; if (a > b) m = a; else m = b; return m; }

int main(void) {
    int values[SIZE], n, step, i, best = 0, total = 0, divisors = 0, c, k = 0;
    char word[SIZE];
    double half;
    int d, spare;
    scanf("%d %d", &n, &step);
    for (i = 0; i < n; i++) scanf("%d", &values[i]);
    for (i = 0; i < n; i++) {
        if (i >= 0 && values[i] > 0) total += values[i];
        best = larger(best, values[i]);
    }
    for (d = 1; d <= step; d++) { if (step % d == 0) divisors++; }
    spare = 0;
    k += spare;
    while ((c = getchar()) != EOF && c != '\n') {
        if (c != ' ') word[k++] = c;
    }
    word[k] = '\0';
    while (getchar() != EOF) k = 0;
    i = 0;
    while (i < 9) { total = total - 1; i++; }
    half = total / 2.0;
    if (best > 0) { printf("%d\n%4.1f\n", best, half); } else { k = -k; }
    printf("%d %s", divisors, strlen(word) ? word : "a = b, c");
    printf("\n");
    return 0;
}
""",
)

PYTHON_TASK = task(
    cpu_seconds=0.2,
    tests=[
        {"call": "f([4, 7, 12])", "input": "2\n", "expected_output": "(12, 23, [4, 5], 'a = 1, 4.0', True)"}
    ],
    reference_solution="""def f(items):
    if not items:
        return None
    scale = int(input())
    best = items[0]
    total = 0
    steps = []
    rising = True
    for i in range(len(items) - 1):
        if items[i] >= items[i + 1] or scale < 0:
            rising = False
        elif items[i] > 0 and scale == 2:
            steps.append(items[i + 1] - items[i] // scale * (scale - 1) - 1 - 3 * i)
    for item in items:
        total += item
    for i in range(len(items)):
        if items[i] > best:
            best = items[i]
    for i in range(scale + 1):
        pass
    left = 8
    while left > 8:
        scale = -scale
        left -= 1
    answer = best, total, steps, f"a = 1, {left / scale}", rising
    for item in items:
        if item == 7:
            left += 1
    while left < 0:
        left += 1
    return answer
""",
)

TASKS = [C_TASK, PYTHON_TASK]
