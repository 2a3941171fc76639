"""What an order editor shows: the orders as a list, and controls that offer only what is legal.

All of it is made from the forms' declarations and the actor's own view, so it serves any rule set and tells no secret.
"""
