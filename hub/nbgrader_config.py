"""nbgrader's settings for everyone on the hub. See docs/hub.md."""

c = get_config()  # noqa: F821

c.Exchange.root = "/srv/oddslab-exchange"

# The same as in the course's own nbgrader_config.py. Anyone can make a folder in the exchange, so
# without this a student could offer classmates a false course to hand their work in to.
c.CourseDirectory.course_id = "oddslab"

# Refuse a submission whose notebook has been renamed, while the student can still put it right.
c.ExchangeSubmit.strict = True

# Validate starts a kernel of its own, which must keep off TCP ports too.
c.KernelManager.transport = "ipc"
