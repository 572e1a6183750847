def take_turn(board, first, second):
    return [first, 0]
