# The libraries that these programs use. The toolkit brings the others.
PACKAGES += libeigen3-dev libglm-dev librandom123-dev
