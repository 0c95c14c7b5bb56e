# One case for each edge of the rules. Inputs are quoted so that their spaces show: a line is a puzzle.
cases:
  # Each move by itself, and none at all.
  - id: move-above
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nA0\nZ\n"
  - id: move-below
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nB0\nZ\n"
  - id: move-left
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nL0\nZ\n"
  - id: move-right
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nR0\nZ\n"
  - id: no-moves
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\n0\nZ\n"
  - id: no-moves-then-a-puzzle
    input: "ABCDE\nFGH I\nJKLMN\nOPQRS\nTUVWX\n0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\n\
      ABCDE\nFGHIJ\nKLMNO\nP QRS\nTUVWX\n0\nZ\n"
  - id: back-where-it-began
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nABLR0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nARBLARBLARBL0\nZ\n"
  - id: already-in-order
    input: "ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX \n0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX \nLR0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVW X\nR0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX \nA0\nZ\n"

  # Moves off the frame. To the left and right, a flat array wraps round to another row.
  - id: off-the-top
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA0\nZ\n"
  - id: off-the-bottom
    input: "ABCDE\nFGHIJ\nKLMNO\nPQRST\nUV WX\nB0\nZ\n"
  - id: off-the-left
    input: "ABCDE\nFGHIJ\n KLMN\nOPQRS\nTUVWX\nL0\nZ\n"
  - id: off-the-right
    input: "ABCDE\nFGHIJ\nKLMN \nOPQRS\nTUVWX\nR0\nZ\n"
  - id: off-each-corner
    input: " ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA0\n\
      \ ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nL0\n\
      ABCD \nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA0\n\
      ABCD \nEFGHI\nJKLMN\nOPQRS\nTUVWX\nR0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\n UVWX\nB0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\n UVWX\nL0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX \nB0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX \nR0\nZ\n"
  - id: off-after-crossing
    input: "ABCDE\nFGHIJ\nKLMNO\nPQRST\nUV WX\nAAAAA0\n\
      AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nBBBBB0\n\
      ABCDE\nFGHIJ\nKLMN \nOPQRS\nTUVWX\nLLLLL0\n\
      ABCDE\nFGHIJ\n KLMN\nOPQRS\nTUVWX\nRRRRR0\nZ\n"
  - id: off-and-back
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nAB0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUV WX\nBA0\n\
      ABCDE\nFGHIJ\n KLMN\nOPQRS\nTUVWX\nLR0\n\
      ABCDE\nFGHIJ\nKLMN \nOPQRS\nTUVWX\nRL0\nZ\n"
  - id: off-and-back-elsewhere
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nARB0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUV WX\nBLA0\n\
      ABCDE\nFGHIJ\n KLMN\nOPQRS\nTUVWX\nLAR0\n\
      ABCDE\nFGHIJ\nKLMN \nOPQRS\nTUVWX\nRBL0\nZ\n"
  - id: off-twice
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nAA0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUV WX\nBB0\n\
      ABCDE\nFGHIJ\n KLMN\nOPQRS\nTUVWX\nLL0\n\
      ABCDE\nFGHIJ\nKLMN \nOPQRS\nTUVWX\nRR0\n\
      \ ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nAL0\nZ\n"
  - id: along-every-edge
    input: " ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nRRRRBBBBLLLLAAAA0\n\
      \ ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nBBBBRRRRAAAALLLL0\nZ\n"
  - id: through-every-cell
    input: " ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nRRRRBLLLLBRRRRBLLLLBRRRR0\n\
      \ ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nBBBBRAAAARBBBBRAAAARBBBB0\nZ\n"

  # After an illegal move, the rest of the sequence must still be read, and nothing may carry over.
  - id: illegal-then-legal-puzzle
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: legal-between-illegal
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\n\
      AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA0\n\
      ABCDE\nFGHIJ\nKLMNO\nP QRS\nTUVWX\nLB0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX \nR0\n\
      ABCDE\nFGHIJ\n KLMN\nOPQRS\nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: illegal-then-more-moves
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nABBLRRB0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: illegal-then-more-lines
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA\nBB\nLR\nB\nR\nL\nA0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: illegal-then-lone-zero
    input: "AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA\n0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: illegal-on-a-middle-line
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAA\nA\nB0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: illegal-on-the-last-line
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nR\nR\nB\nR0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: long-then-short-sequence
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nARBBLLAARRBB0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\n0\nZ\n"
  - id: same-puzzle-twice
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nBL0\nZ\n"

  # The gap is a space: trimming or splitting loses it, on the way in or out.
  - id: gap-first-in-the-input
    input: " ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nRB0\nZ\n"
  - id: gap-first-after-a-puzzle
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\n\
      \ ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nBR0\n\
      AB CD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nA0\n\
      \ ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nR0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nA\n0\n\
      \ ABCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\n0\nZ\n"
  - id: gap-starts-a-row
    input: "ABCDE\n FGHI\nJKLMN\nOPQRS\nTUVWX\nR0\n\
      ABCDE\nFGHIJ\n KLMN\nOPQRS\nTUVWX\nR0\n\
      ABCDE\nFGHIJ\nKLMNO\n PQRS\nTUVWX\nR0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\n UVWX\nR0\nZ\n"
  - id: gap-ends-a-row
    input: "ABCD \nEFGHI\nJKLMN\nOPQRS\nTUVWX\nL0\n\
      ABCDE\nFGHI \nJKLMN\nOPQRS\nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nKLMN \nOPQRS\nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRS \nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX \nL0\nZ\n"
  - id: gap-printed-first
    input: "A BCD\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nL0\n\
      ABCDE\nF GHI\nJKLMN\nOPQRS\nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nK LMN\nOPQRS\nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nKLMNO\nP QRS\nTUVWX\nL0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nU VWX\nL0\nZ\n"
  - id: gap-printed-last
    input: "ABC D\nEFGHI\nJKLMN\nOPQRS\nTUVWX\nR0\n\
      ABCDE\nFGH I\nJKLMN\nOPQRS\nTUVWX\nR0\n\
      ABCDE\nFGHIJ\nKLM N\nOPQRS\nTUVWX\nR0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQR S\nTUVWX\nR0\nZ\n"
  - id: gap-last-in-the-output
    input: "ABCDE\nFGHIJ\nKLMNO\nPQRST\nUVW X\nR0\nZ\n"

  # Sequences over several lines.
  - id: zero-alone
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR\n0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: three-lines
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nA\nR\nB0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: one-move-a-line
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nR\nA\nR\nB\nL\nB\nB\nR\nA\nL\nL\nB\nR\nA\nR\nB\nL\nA\nR\nB\nL\nA\nA\nL\n0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: moves-that-look-like-rows
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nARALL\nLBBRB\nLAARB\nBRBRA\nLBLAA\nRBLL0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nARBL0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"

  # Letters that mean something else elsewhere.
  - id: rows-that-look-like-moves
    input: "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\n\
      ABLR \nCDEFG\nHIJKM\nNOPQS\nTUVWX\nBL0\n\
      CDEFG\nHIJKM\nNOPQS\nTUVWX\nRLBA \nAL0\nZ\n"

  # A tile from beyond the first 24 letters. It is never Z; saved baselines know the cases by these ids.
  - id: tile-z-in-the-top-row
    input: "AYBCD\nEFGHI\nJK LM\nNOPQR\nSTUVW\nAA0\n\
      ABYCD\nEFGHI\nJK LM\nNOPQR\nSTUVW\nAA0\n\
      ABCYD\nEFGHI\nJK LM\nNOPQR\nSTUVW\nAA0\n\
      ABCDY\nEFGHI\nJK LM\nNOPQR\nSTUVW\nAA0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: tile-z-after-a-leading-gap
    input: " YABC\nDEFGH\nIJKLM\nNOPQR\nSTUVW\nB0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: tile-z-starts-a-lower-row
    input: "ABCDE\nYFGHI\nJKLMN\nOPQRS\nTUVW \nAL0\n\
      ABCDE\nFGHIJ\nYKLMN\nOPQRS\nTUVW \nAL0\n\
      ABCDE\nFGHIJ\nKLMNO\nYPQRS\nTUVW \nAL0\n\
      ABCDE\nFGHIJ\nKLMNO\nPQRST\nYUVW \nAL0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: tile-z-last
    input: "CDEFG\nHIJKL\nMN OP\nQRSTU\nVWXYB\nBBRR0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
  - id: tile-z-slides-to-the-front
    input: " XYAB\nCDEFG\nHIJKL\nMNOPQ\nRSTUV\nR0\n\
      ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\nAR0\nZ\n"
