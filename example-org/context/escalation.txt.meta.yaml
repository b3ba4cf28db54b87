title: Escalation contacts
description: Read this when you cannot settle a case yourself and need the team that takes over and its response time.
owner: support
tags: [contacts, safety]
