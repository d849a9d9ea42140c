// nvcc-open has each file include this when ccache runs it, so that ccache's hash of the
// preprocessed source covers our fingerprint and the toolkit's version.
//
// In its direct mode ccache would answer without running nvcc-open at all, and so miss a change in
// the environment. It leaves that mode for any file that mentions __TIME__, as this one does.

#ifdef __CUDACC__
enum {
    __NVOPENCC_FINGERPRINT__ =
        (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__) * 1000 + __CUDACC_VER_BUILD__
};
#endif
