"""The Slack bot.

A request is only written to the task queue before it is acknowledged (`intake`). Workers then
gather the paste (`gathering`), compose the reply (`composer`) and post it once (`outbox`).
"""
