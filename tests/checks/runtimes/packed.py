"""A program for PyInstaller to pack. It sums the squares up to its input in a pool of processes."""

import multiprocessing


def square(number):
    return number * number


if __name__ == "__main__":
    multiprocessing.freeze_support()
    with multiprocessing.Pool(2) as pool:
        print(sum(pool.map(square, range(int(input()) + 1))))
