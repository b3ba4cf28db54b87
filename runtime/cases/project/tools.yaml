name: find
description: Finds a booking.
parameters:
  type: object
  properties: {id: {type: string}}
  required: [id]
