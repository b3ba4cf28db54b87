title: Frame size chart
description: Read this when a rider gives their height or inseam and wants to know which frame size will fit.
owner: product
tags: [products, sizing]
mode: link
