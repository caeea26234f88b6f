"""What runs in a judge's jail. It trusts the problem's code, and nothing that a student's sent."""
