"""What runs in a student's jail. The student can change all of it, so none of it is trusted."""
