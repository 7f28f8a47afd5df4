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

CPP_TASK = task(
    "cpp",
    compile_flags=["-Werror=return-type", "-Werror=unused-variable", "-Werror=format"],
    cpu_seconds=0.2,
    tests=[{"input": "3 2\n6 4 9\n1 2 ab\n", "expected_output": "9 3000000019\n9.5\n2 2\n 1.5\n\n"}],
    reference_solution=r"""#include <iostream>
#include <cstdio>
#include <iomanip>
#include <vector>
using namespace std;

int seen = 0;
int larger(int a, int b) { int m; if (a > b) m = a; else m = b; return m; }
void note(int &tally) { tally++; }

int main() {
    int n, step, c;
    cin >> n >> step;
    vector<int> values(n);
    vector<vector<int>> unused;
    long long total = 3000000000;
    int best = 0, divisors = 0;
    for (int i = 0; i < (int) values.size(); i++) cin >> values[i];
    for (int value : values) {
        if (value >= 0 && values.size() > 0) total += value;
        best = larger(best, value);
    }
    for (int d = 1; d <= step; d++) { if (step % d == 0) note(divisors); }
    cout << best << " " << total << endl;
    cout << fixed << setprecision(1) << total % 100 / 2.0 << endl;
    int x, y;
    scanf("%d %d", &x, &y);
    while ((c = getchar()) != EOF && c != '\n') { if (c != ' ') seen++; }
    while (getchar() != EOF) seen = 0;
    while (n < 9) { best = best - 1; n++; }
    printf("%d %d", divisors, seen);
    printf("\n%4.1f\n", (x + y) / 2.0);
    printf("\n");
    return 0;
}
""",
)

JAVA_TASK = task(
    "java",
    cpu_seconds=0.3,
    tests=[{"input": "3 2\n6 4 9 ab\n", "expected_output": "9 2 1\n 9.5\n"}],
    reference_solution=r"""import java.util.*;

public class Marks {
    static int divisors;

    static int larger(int a, int b) { int m = a; if (a > b) m = a; else m = b; return m; }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int length = in.nextInt();
        int step = in.nextInt();
        int[] values = new int[length];
        long total = 0;
        int max = 0, letters = 0;
        for (int i = 0; i < values.length; i++) values[i] = in.nextInt();
        List<List<Integer>> unused = new ArrayList<>();
        for (int value : values) {
            if (value >= 0 && step > 0) total += value;
            max = Math.max(larger(max, value), (int) Math.sqrt(value));
        }
        for (int d = 1; d <= step; d++) { if (step % d == 0) Marks.divisors++; }
        String word = in.next();
        int k = 0;
        while (k < word.length()) {
            if (word.equals("ab") && word.charAt(k) == 'a') letters++;
            k++;
        }
        System.out.println(max + " " + divisors + " " + letters);
        System.out.printf("%4.1f\n", total / 2.0);
    }
}
""",
)

TASKS = [C_TASK, PYTHON_TASK, CPP_TASK, JAVA_TASK]
