#ifdef DENG_FRAGMENT_SHADER
void applyFog() {
    out_FragColor.rgb = fogged(out_FragColor.rgb, plinthDepth);
}
#endif
