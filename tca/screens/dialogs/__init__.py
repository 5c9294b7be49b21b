"""The lab's dialogs. Each is a function from the lab to a panel."""
