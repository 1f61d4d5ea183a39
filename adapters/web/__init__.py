"""The browser as a platform. Each link is an account, and each page is a view of one room.

A page holds no rule. It is sent HTML, and sends back what was typed or pressed.
"""
