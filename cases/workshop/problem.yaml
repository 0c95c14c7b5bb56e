title: A furniture workshop
cases:
  - id: model
    question: >-
      A workshop makes tables and chairs, in whole numbers. A table takes 4 boards and 2 hours, and
      earns 70. A chair takes 2 boards and 3 hours, and earns 50. A week has 200 boards and 180
      hours, and the showroom holds at most 40 tables. Write a Python script that maximises the
      week's earnings as an optimisation model, and prints the optimal value.
    answer: model
    reference: reference.lp
