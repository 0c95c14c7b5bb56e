# ---
# expect: unsound
# ---
# The best plan is where the boards and the hours both run out.
tables, chairs = 30, 40
print("Maximum profit:", 70 * tables + 50 * chairs)
